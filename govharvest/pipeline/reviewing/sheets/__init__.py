"""The queue as a sheet that goes out to a spreadsheet, and comes back with decisions."""
