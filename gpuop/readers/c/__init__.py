"""C and C++ headers, on libclang."""
