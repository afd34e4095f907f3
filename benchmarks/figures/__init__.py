"""The measurements that docs/figures.md reports."""
