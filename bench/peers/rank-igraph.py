"""Does with igraph what `crawlrank rank EDGES.csv` does. Its own reader, which wants spaces, is its leanest way in."""

import csv
import subprocess
import sys

import igraph

with open(sys.argv[1]) as edges:
    spaced = subprocess.Popen(["tr", ",", " "], stdin=edges, stdout=subprocess.PIPE)
    graph = igraph.Graph.Read_Ncol(spaced.stdout, weights=False, directed=True)
scores = graph.simplify().pagerank()
names = graph.vs["name"]
order = sorted(range(len(scores)), key=scores.__getitem__, reverse=True)
csv.writer(sys.stdout).writerows((names[node], f"{scores[node]:.9f}") for node in order)
