# The true market, which examples/market has to fit. Its log comes from:
#
#   plangate simulate -f hack/market-plant.yaml -f examples/market/market.yaml \
#     --plant true-market --plan pricer-v1 --rows 4000 --decimals 4
apiVersion: plangate.dev/v1alpha1
kind: PlantModel
metadata:
  name: true-market
spec:
  states: [imbalance, backlog]
  actions: [incentive]
  dynamics:
    a: [[0.85, 0.15], [0.25, 0.75]]
    b: [[-0.6], [-0.2]]
    noise: [[0.05, 0], [0, 0.03]]
