"""The parts of grade.py."""
