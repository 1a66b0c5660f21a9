# Only read for the names of its files. naive_old.cu is not among them.
add_library(stream_compaction "cpu.cu" "naive.cu")
