"""Makes the kernels ready behind a window, before anything asks for them."""

from contextlib import closing

from workbench.core.compiling import only_from_cache
from workbench.models.registry import load_kernels
from workbench.project.worker import Worker


def warm_kernels() -> None:
    """Compiling would slow the window for a minute, so a process of its own fills the cache."""
    if not only_from_cache(load_kernels):
        with closing(Worker()) as compiler:
            compiler.run(load_kernels)
        only_from_cache(load_kernels)
