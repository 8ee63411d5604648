apiVersion: v2
name: prices
version: 1.0.0
