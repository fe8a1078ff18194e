# Values for the prometheus-adapter chart. They offer the two series that rules.yaml records to the autoscaler.
rules:
  external:
    - seriesQuery: '{__name__=~"namespace:tidemark_.+:sum",namespace!=""}'
      resources:
        overrides:
          namespace: { resource: namespace }
      name: { matches: "^namespace:(.+):sum$", as: "${1}" }
      metricsQuery: max(<<.Series>>{<<.LabelMatchers>>})
