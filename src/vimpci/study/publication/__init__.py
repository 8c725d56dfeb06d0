"""Between a finished run and the copy of it that is committed."""
