"""Drawing records as text: rich tables on a terminal, plain aligned lines in a pipe."""
