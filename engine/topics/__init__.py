"""bi-SWTM (Li et al., 2021): one topic space for words, phrases, sentences and paragraphs."""
