"""Runs Onefold beside restic, borg and MinIO. compare.py is its command."""
