# For benchmarking in a hurry: Mucko alone, on the data set's own questions.
# Without practice questions it never learns to decline, and does less well on new photos and knowledge bases.
model:
  heads: null
training:
  percept_dropout: false
  practice_questions: 0
  classifier: {epochs: 14}
  ranker: {epochs: 7}
