"""Read, fit, tabulate, check and average statsmodels fits and posteriors."""
