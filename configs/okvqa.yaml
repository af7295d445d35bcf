# For data sets with answers but no supporting facts: the training answers are candidates beside the entities.
vocabulary: {}
model:
  heads: null
training:
  validation_share: 0.06
  percept_dropout: false
  practice_questions: 0
  ranker: {epochs: 5}
