"""The Bayesian linear regression of the imputer `mice`."""
