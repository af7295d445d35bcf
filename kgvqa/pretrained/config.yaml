text_encoder: sentence-transformers/all-MiniLM-L6-v2
decline_above: 0.5
perception:
  detector: facebook/detr-resnet-50
  tagger: google/vit-base-patch16-224
  captioner: null
  open_tagger: null
  vocabulary: []
  image_size: 600
  precision: auto
  region_threshold: 0.3
  duplicate_overlap: 0.7
  max_regions: 36
  tag_threshold: 0.01
  max_tags: 8
retrieval:
  method: match
  pool: 400
  rankers: 3
  candidates: 100
  precedents: true
model:
  steps: 2
  widths:
  - visual:
      node_attention: 16
      edge_attention: 16
      output: 32
    semantic:
      node_attention: 16
      edge_attention: 16
      output: 32
    fact:
      node_attention: 32
      edge_attention: 32
      output: 64
    cross_attention: 8
    projection: 32
  question_width: 32
  answer_width: 64
  dropout: 0.1
  text_dropout: 0.3
  visual: attention
  semantic: attention
  edge_features: true
  match_features: true
  residual: true
  appearance: false
  heads:
    width: 48
    generator_layers: 1
    encoder_layers: 1
    attention_heads: 4
    attention_width: 48
    dropout: 0.1
    max_tokens: 7
    scale_pointers: true
    draws: 2
    draw_from: predicted
  views:
  - subject
  - support
  guide: causal
training:
  seed: 0
  validation_share: 0.06
  percept_dropout: true
  practice_questions: 20000
  classifier:
    epochs: 8
    batch_size: 64
    learning_rate: 0.003
    weight_decay: 0.01
  ranker:
    epochs: 3
    batch_size: 32
    learning_rate: 0.005
    weight_decay: 0.01
  network:
    epochs: 2
    batch_size: 32
    learning_rate: 0.002
    weight_decay: 0.05
  candidates: 30
  explanation_weight: 0.2
  answer_weight: 0.7
  choice_weight: 1.0
vocabulary: null
reader: null
