"""The jobs, the limits and the measuring behind check_growth.py."""
