"""From the bytes of a file to a DataFrame of cells: formats, header, lines that are no data."""
