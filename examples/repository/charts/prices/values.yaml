prices:
  pear: "0.40"
