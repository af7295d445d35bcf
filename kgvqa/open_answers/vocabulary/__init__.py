"""The answers given in training, as candidates for new questions: a ridge shortlists them and a network reranks."""
