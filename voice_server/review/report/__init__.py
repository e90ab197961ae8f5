"""A call's report. See docs/assessment.md."""
