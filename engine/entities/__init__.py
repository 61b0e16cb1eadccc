"""What is inside a report: its header, sections, references, figures, tables and algorithms."""
