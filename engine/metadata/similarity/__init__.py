"""Which documents look alike, by the measures of Flynn (2014), chapter 6."""
