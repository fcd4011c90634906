"""Working on a Dask scheduler's workers. It needs the `cluster` extra. See docs/clusters.md."""
