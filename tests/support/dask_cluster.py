"""A real Dask scheduler and workers, each a process that listens on loopback alone."""

from support.processes import Process

_LOOPBACK = "--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"


class DaskCluster:
    def __init__(self, folder):
        self._env = {"DASK_TEMPORARY_DIRECTORY": str(folder)}
        self.scheduler = self._start("scheduler", "--port", 0)
        self.address = self.scheduler.says(r"Scheduler at: +(\S+)")
        self.workers = []

    def _start(self, *arguments):
        return Process(("-m", "dask"), *arguments, *_LOOPBACK, env=self._env, fresh=True)

    def add_worker(self, cores=1):
        self.workers.append(self._start("worker", self.address, "--nthreads", cores, "--no-nanny"))

    def worker_addresses(self):
        """Wait until each has registered."""
        for worker in self.workers:
            worker.says("Registered to")
        return [worker.says(r"Start worker at: +(\S+)") for worker in self.workers]

    def close(self):
        for process in (*self.workers, self.scheduler):
            process.kill()
