format: jb-book
root: chapters/welcome
parts:
  - caption: Foundations
    chapters:
      - file: chapters/01_linear_regression
      - file: chapters/02_bayesian_regression
      - file: chapters/03_generalized_linear_models
  - caption: The core models
    chapters:
      - file: chapters/04_logistic_regression
      - file: chapters/05_binomial_regression
      - file: chapters/06_poisson_regression
      - file: chapters/07_negative_binomial_regression
      - file: chapters/08_glm_workflow
  - caption: Inference
    chapters:
      - file: chapters/09_likelihood_and_irls
      - file: chapters/10_model_checking
      - file: chapters/11_model_comparison
      - file: chapters/12_interpretation_and_prediction
  - caption: More responses
    chapters:
      - file: chapters/13_excess_zeros
      - file: chapters/14_positive_responses
      - file: chapters/15_continuous_proportions
      - file: chapters/16_categorical_responses
  - caption: More structure
    chapters:
      - file: chapters/17_grouped_data
      - file: chapters/18_many_predictors
      - file: chapters/19_splines_and_trees
      - file: chapters/20_large_data
  - caption: Real studies
    chapters:
      - file: chapters/21_mixed_models
      - file: chapters/22_time_to_an_event
      - file: chapters/23_missing_data_and_surveys
      - file: chapters/24_experiments_and_causes
      - file: chapters/25_insurance_pricing
  - caption: Reference
    chapters:
      - file: chapters/appendices/guide
      - file: chapters/appendices/review
      - file: chapters/appendices/refresher
      - file: chapters/appendices/from_r
      - file: chapters/appendices/install
      - file: chapters/appendices/troubleshooting
      - file: chapters/appendices/glossary
      - file: chapters/appendices/references
      - file: chapters/appendices/data
      - file: chapters/appendices/glmlib
  - caption: For instructors
    chapters:
      - file: chapters/instructors/planning
      - file: chapters/instructors/lectures
      - file: chapters/instructors/homework
      - file: chapters/instructors/adapting
