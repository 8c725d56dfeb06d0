"""What several imputers share, and the adapter for imputers from elsewhere."""
