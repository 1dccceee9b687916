"""Times every method, reader and writer. For the options: python tests/benchmarks/everything --help"""
