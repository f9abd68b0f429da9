pub enum Op {
    Nop,
    Copy { from: u32, to: u32 },
    Fill(u8),
}
