"""Each feature measured beside its peer: `python -m benchmarks [MODULE...]`."""
