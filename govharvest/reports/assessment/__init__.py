"""The collection assessment: its figures, the state of crawls, and the report as a page and as a workbook."""
