game-conveyor = Tapis roulants
game-diplomacy = Diplomacy
pitch-conveyor = Quatre bots se partagent une usine. Inversez les tapis, aiguillez les colis, livrez plus que les autres.
pitch-diplomacy = Sept puissances, une carte d’Europe, aucun dé. Tous les ordres s’exécutent en même temps.

seat-red = Rouge
seat-blue = Bleu
seat-green = Vert
seat-yellow = Jaune
seat-austria = Autriche
seat-england = Angleterre
seat-france = France
seat-germany = Allemagne
seat-italy = Italie
seat-russia = Russie
seat-turkey = Turquie

rules-title = { $game } : les règles
rules-defaults = Les valeurs données ici sont celles par défaut, que les réglages d’un concours peuvent modifier.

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

rules-diplomacy-board-title = La carte
rules-diplomacy-board = Sept puissances commencent en 1901 sur la carte classique de l’Europe et ses 34 centres de ravitaillement. Il n’y a pas de négociation : les ordres sont le seul langage. À moins de sept bots, chacun joue plusieurs puissances.
rules-diplomacy-turn-title = Les ordres
rules-diplomacy-turn = Au printemps et à l’automne, chaque armée et chaque flotte tient sa position, se déplace ou soutient une autre unité ; une flotte en mer peut aussi convoyer une armée. Tous les ordres s’exécutent en même temps. Sans ordre valable, l’unité tient sa position et votre journal en donne la raison.
rules-diplomacy-collisions-title = Les combats
rules-diplomacy-collisions = Toutes les unités ont la même force, et chaque soutien y ajoute un. Le plus fort prend la province ; à forces égales, personne ne bouge. Attaquer une unité coupe le soutien qu’elle donne. Une unité délogée bat en retraite ou est dissoute.
rules-diplomacy-score-title = Les centres
rules-diplomacy-score = Après les retraites d’automne, chaque centre occupé passe à son occupant. En hiver, chaque puissance construit dans ses centres nationaux libres, ou retire des unités, pour en avoir autant que de centres.
rules-diplomacy-end-title = Le vainqueur
rules-diplomacy-end = La puissance qui possède 18 centres gagne aussitôt. Sinon, la partie s’arrête après 1920 et le plus grand nombre de centres l’emporte. Les puissances qui n’en ont plus sont classées selon la durée de leur survie.

rules-fuel-title = Carburant et tours perdus
rules-fuel = Les bots sont limités par leur carburant, un décompte des instructions exécutées : un serveur chargé ne change donc aucun résultat. Un bot qui tombe en panne sèche, plante ou fait un appel incorrect ne perd que ce tour : il redémarre au suivant, avec les valeurs qu’il a sauvegardées. Ce qu’il affiche va dans un journal que seuls son propriétaire et les administrateurs voient.
rules-matches-title = Matchs et points
rules-matches = Un match rejoue plusieurs fois la même graine en changeant les places, ce qui compense la chance. Dans une partie, un bot gagne la proportion d’adversaires qu’il devance, une égalité comptant pour moitié. Le classement suit la moyenne des points, puis celle des scores.
