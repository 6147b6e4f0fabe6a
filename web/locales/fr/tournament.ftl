format-round_robin = Toutes rondes
format-single_elimination = Élimination directe
format-double_elimination = Double élimination
format-swiss = Système suisse
format-groups = Poules et phase finale
status-running = En cours
status-finished = Terminé
status-cancelled = Annulé
status-failed = En échec
status-hidden = Masqué

tournaments-empty = Aucun tournoi n’a encore eu lieu. Dès que l’organisateur en lancera un, il s’affichera ici.
tournament-tables = tables de { $n }
tournament-progress = Parties jouées
tournament-played =
    { $count ->
        [one] { $done } sur { $n } partie
       *[other] { $done } sur { $n } parties
    }
tournament-revealed =
    { $count ->
        [0] Aucune ronde n’est encore dévoilée.
        [one] Une ronde est dévoilée.
       *[other] { $n } rondes sont dévoilées.
    }
tournament-hidden = La suite s’affichera ici à mesure que l’organisateur la dévoilera.
tournament-hidden-admin = En tant qu’administrateur, vous voyez tout ici ; la scène ne montre que ce qui est dévoilé.
tournament-winner =
    { $count ->
        [one] Vainqueur
       *[other] Vainqueurs ex æquo
    }
tournament-bracket = Tableau
tournament-matches = Matchs
tournament-groups = Poules
tournament-standings = Classement
tournament-points = Les points sont la proportion d’adversaires devancés, en moyenne sur les parties : 1 pour un bot toujours premier, 0 pour un bot toujours dernier. En élimination, la ronde atteinte compte d’abord.
tournament-cancel = Annuler le tournoi
tournament-cancel-confirm = Annuler ce tournoi ? Il ne pourra pas reprendre.
round-number = Ronde { $round }
round-final = Finale
group-number = Poule { $group }
group-through = qualifié
bracket-from = Depuis la ronde
bracket-lower = Repêchage
bracket-bye = exempt
bracket-on-score = départagés au score
bracket-by-lot = tirage au sort
cross-title = Grille des résultats
cross-rows = Lignes
cross-columns = Colonnes
cross-about = Une case vaut 1 si le bot de la ligne a devancé celui de la colonne, ½ en cas d’égalité et 0 sinon, ou la moyenne s’ils se sont rencontrés plusieurs fois. Elle ouvre leur premier match.

stage-title = Scène
stage-leave = Quitter la scène
stage-still-in =
    { $count ->
        [one] { $n } bot en lice
       *[other] { $n } bots en lice
    }
reveal-round = Dévoiler la ronde { $round }
reveal-all = Tout dévoiler
reveal-all-confirm = Montrer tous les résultats à tout le monde ? Ils ne pourront plus être masqués.
reveal-waits = Ronde { $round } pas encore jouée
round-final-replayed = Finale rejouée
bracket-upper = Tableau principal
bracket-disqualified = DSQ
tournament-disqualified = disqualifié
tournament-cancelled = Ce tournoi a été annulé et n’a pas de vainqueur.
stage-slides = Écrans
stage-back = Précédent
stage-onward = Suivant
stage-byes = Exemptés
stage-watch = Voir la partie décisive
stage-deciding-game = La partie décisive
stage-keys-onward = → les tables de la ronde suivante
stage-keys-round = ↑ ↓ choisir · Entrée voir
stage-keys-reveal = ↑ ↓ choisir · Entrée voir · R dévoiler
stage-keys-game = Espace pause · − + vitesse · Entrée fermer
fate-first = premier
fate-through = se qualifie
fate-drops = passe au repêchage
fate-again = rejoue la finale
fate-out = est éliminé
cause-unplayed = la ronde { $round } n’a pas encore été jouée
tournament-waiting =
    { $count ->
        [one] Il commencera après la vérification d’un rendu.
       *[other] Il commencera après la vérification de { $n } rendus.
    }
