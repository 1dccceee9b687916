from workbench.project import warming


def test_a_process_is_started_only_if_a_kernel_is_missing_from_the_cache(monkeypatch):
    events = []

    class Compiler:
        def run(self, work):
            events.append(work)

        def close(self):
            events.append("closed")

    monkeypatch.setattr(warming, "Worker", Compiler)
    monkeypatch.setattr(warming, "only_from_cache", lambda load: True)
    warming.warm_kernels()
    assert not events
    monkeypatch.setattr(warming, "only_from_cache", lambda load: events.append("read"))
    warming.warm_kernels()
    assert events == ["read", warming.load_kernels, "closed", "read"]
