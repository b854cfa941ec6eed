"""Commands for those who maintain the course. Run each as `python -m tools.NAME`."""
