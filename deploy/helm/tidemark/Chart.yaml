apiVersion: v2
name: tidemark
description: A Tidemark project's workers and console
type: application
version: 0.1.0
kubeVersion: ">=1.23.0-0"
