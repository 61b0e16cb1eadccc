"""The proposers that go by rules of thumb, on any layout."""
