"""What tests and benchmarks share: a sandbox, fake agents, and the real agent CLIs with a scripted model."""
