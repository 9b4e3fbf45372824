"""A clock for the stores' waits, which moves only when they sleep."""


class Clock:
    def __init__(self, monkeypatch):
        self.now = 0.0
        for module in ("transport", "failures", "answer_cache"):
            monkeypatch.setattr(f"kgupdate.stores.{module}.time", self)

    def time(self):
        return self.now

    monotonic = time

    def sleep(self, seconds):
        self.now += seconds
