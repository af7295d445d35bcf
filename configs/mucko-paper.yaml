# Mucko as published: its retrieval, its widths and its loss, on text vectors alone. It does not learn to decline.
# For the paper's word vectors, set text_encoder to sentence-transformers/average_word_embeddings_glove.6B.300d.
# With percepts that have region features, set model.appearance to true.
retrieval:
  method: paper
  precedents: false
model:
  heads: null
  match_features: false
  residual: false
  text_dropout: 0
  question_width: 512
  answer_width: 1024
  widths:
    - visual: {node_attention: 2048, edge_attention: 512, output: 1024}
      semantic: {node_attention: 512, edge_attention: 300, output: 300}
      fact: {node_attention: 512, edge_attention: 300, output: 300}
      cross_attention: 300
      projection: 128
    - visual: {node_attention: 300, edge_attention: 300, output: 300}
      semantic: {node_attention: 512, edge_attention: 300, output: 300}
      fact: {node_attention: 300, edge_attention: 300, output: 300}
      cross_attention: 300
      projection: 128
training:
  candidates: 100
  percept_dropout: false
  practice_questions: 0
  choice_weight: 0
  network: {epochs: 20, batch_size: 64, learning_rate: 0.001, weight_decay: 0}
