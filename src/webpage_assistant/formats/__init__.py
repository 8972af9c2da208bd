"""One reader for each kind of body. All but `bodies` is imported only in a worker process."""
