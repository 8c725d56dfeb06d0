"""The gradient boosting of the imputer `mixgb`."""
