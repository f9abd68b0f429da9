# Fish completion for gpuop. Load it with: gpuop completion fish | source

function __gpuop_complete
    set -l words (commandline --current-process --tokenize --cut-at-cursor)
    set -l current (commandline --current-token --cut-at-cursor)
    set -l lines ($words[1] __complete $words[2..] ":$current" 2>/dev/null)
    string join \n -- $lines[2..]
    if test "$lines[1]" = files
        __fish_complete_path "$current"
    end
end

complete --command gpuop --erase
complete --command gpuop --no-files --arguments '(__gpuop_complete)'
