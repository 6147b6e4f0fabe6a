legend-title = Lire une partie
rules-title = { $game } : les règles
rules-defaults = Les valeurs données ici sont celles par défaut, que les réglages d’un concours peuvent modifier.

rules-fuel-title = Carburant et tours perdus
rules-fuel = Les bots sont limités par leur carburant, un décompte des instructions exécutées : un serveur chargé ne change donc aucun résultat. Un bot qui tombe en panne sèche, plante ou fait un appel incorrect ne perd que ce tour : il redémarre au suivant, avec les valeurs qu’il a sauvegardées. Ce qu’il affiche va dans un journal que seuls son équipe et les organisateurs voient.
rules-matches-title = Matchs et points
rules-matches = Un match rejoue plusieurs fois la même graine en changeant les places, ce qui compense la chance. Dans une partie, un bot gagne la proportion d’adversaires qu’il devance, une égalité comptant pour moitié. Le classement suit la moyenne des points, puis celle des scores.
