"""Side experiments for the article, which run apart from the workflow."""
