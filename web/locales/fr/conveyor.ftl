game-conveyor = Tapis roulants
pitch-conveyor = Quatre bots se partagent une usine. Inversez les tapis, aiguillez les colis, livrez plus que les autres.
rules-conveyor-board-title = Le terrain
rules-conveyor-board = Chacune des quatre places a une zone de 5 tapis sur 5. Au centre, l’usine lance des colis valant 10 sur une voie grise, qui alimente votre zone par une entrée changeante. Une autre voie, sur le côté suivant de votre zone, emporte les colis chez votre voisin. Chaque bot voit son quart comme Rouge voit le sien : un même programme joue donc à toutes les places.
rules-conveyor-turn-title = Un tour
rules-conveyor-turn = Votre bot dirige un faisceau au-dessus de sa zone. À chaque tour, il le déplace d’une case, inverse le tapis visé ou passe. Tous les bots choisissent en même temps ; puis chaque colis avance d’une case et prend la direction du tapis où il arrive. Un tapis de zone s’inverse aussi de lui-même sous chaque colis.
rules-conveyor-score-title = Le score
rules-conveyor-score = Amenez un colis de votre zone sur votre voie de sortie et vous marquez sa valeur. Il gagne alors 10 et part vers la place suivante : un colis qui continue de tourner devient précieux. Un colis qui tombe dans la bordure noire est perdu.
rules-conveyor-collisions-title = Les collisions
rules-conveyor-collisions = Des colis qui visent la même case rebondissent et restent sur place. Deux colis qui échangent leurs cases se croisent. Des colis qui se retrouvent sur une même case fusionnent, et leurs valeurs s’additionnent.
rules-conveyor-end-title = Les manches et le vainqueur
rules-conveyor-end = Une partie compte 1 200 tours en trois manches, avec un lancer tous les 12, puis 8, puis 4 tours. Le meilleur score l’emporte. Les bots à égalité en tête se départagent en mort subite sur un nouveau terrain : le premier tour où un seul d’entre eux livre désigne le vainqueur.

board-file-conveyor = conveyor-board.svg
board-picture-conveyor = Le plateau au début d’une partie, et la zone d’un joueur avec ses coordonnées

legend-conveyor-1 = Cadre blanc
legend-conveyor-1-means = Le faisceau d’une place. Il devient gris et pointillé pendant un tour perdu.
legend-conveyor-2 = Nombre sur une étiquette
legend-conveyor-2-means = Un colis et sa valeur. L’étiquette pointe vers sa prochaine case, qui n’est souvent pas celle qu’indique son tapis.
legend-conveyor-3 = Tapis clair dans une voie grise
legend-conveyor-3-means = L’entrée d’une zone.
legend-conveyor-4 = Nombre dans l’usine
legend-conveyor-4-means = Les tours avant le prochain lancer.
legend-conveyor-5 = +20
legend-conveyor-5-means = Une livraison.
legend-conveyor-6 = Croix rouge sur le bord
legend-conveyor-6-means = Un colis tombé.
legend-conveyor-7 = Étincelle
legend-conveyor-7-means = Des colis ont rebondi.
legend-conveyor-8 = Anneau blanc
legend-conveyor-8-means = Un faisceau a inversé un tapis.
legend-conveyor-9 = Anneau orange
legend-conveyor-9-means = Deux colis ont fusionné.

viewer-next-drop = Chute suivante
viewer-round = Manche { $round }
viewer-sudden-death-turn = Mort subite, tour { $turn }
viewer-sudden-death-rule = Mort subite : le premier à livrer seul gagne
viewer-delivered =
    { $count ->
        [one] { $n } livré
       *[other] { $n } livrés
    }
viewer-dropped =
    { $count ->
        [one] { $n } tombé
       *[other] { $n } tombés
    }
viewer-cell = Global ({ $x }, { $y }) · local pour { $seat } ({ $localX }, { $localY })
viewer-board-conveyor = Le plateau de tapis roulants
