"""What lies behind `Model`: the job for each graph, its outcome, and the review of outcomes."""
