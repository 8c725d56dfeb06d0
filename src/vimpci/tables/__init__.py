"""From a DataFrame to typed columns, and back."""
