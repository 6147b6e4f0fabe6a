tab-faults = Incidents
faults-none = Tous les matchs se sont joués normalement.
faults-notice = Un match a échoué, ou l’action d’un bot a fait planter les règles du jeu. Voir ce qui s’est passé.
faults-stopped = Le tournoi { $id } est arrêté
faults-stopped-about = Certains de ses matchs ont échoué, quoi que jouent les bots. Envoyez une version corrigée du jeu et faites-y passer le tournoi, ou annulez ces matchs. Dans les deux cas, les parties jouées restent acquises.
faults-mend = Continuer avec cette version
faults-void = Annuler le match
faults-void-all = Annuler ses matchs en échec
faults-void-confirm = Un match annulé compte comme un nul dans un tournoi, et ne compte pas pour un jalon. Continuer ?
faults-crashes = Actions qui ont fait planter les règles
faults-crashes-about = Le bot a perdu ce tour, et la partie a continué. Corrigez les règles pour qu’elles refusent une telle action. Les parties que la nouvelle version rejoue à l’identique gardent leurs cotes et leurs notes.
ruling-mend = Tournoi passé à une autre version
ruling-void = Match annulé
match-void = Ce match n’a pas pu être joué, et les organisateurs l’ont annulé. Ses bots sont à égalité.
cause-mend-seats = n’a pas les mêmes places que la version avec laquelle le tournoi a commencé
cause-settings-refuse-bots = des bots qui jouent actuellement ({ $count }) perdraient leurs tours avec ces réglages, comme « { $bot } » : { $why }. Envoyez `force` pour les enregistrer quand même
cost-title = Rien n’est encore enregistré. Ce changement a un coût :
cost-ranked = { $count ->
    [one] Une partie sort des cotes, qui repartent de zéro.
    *[other] { $count } parties sortent des cotes, qui repartent de zéro.
    }
cost-milestones = { $count ->
    [one] Une partie de jalon est rejouée : les notes peuvent changer.
    *[other] { $count } parties de jalons sont rejouées : les notes peuvent changer.
    }
cost-keeps = Parmi elles, les parties que la nouvelle version rejoue à l’identique sont conservées.
cost-refused = { $count ->
    [one] Un bot ne pourrait plus jouer :
    *[other] { $count } bots ne pourraient plus jouer :
    }
cost-fuel = Ces bots consomment en moyenne plus de carburant qu’un tour n’en aurait : { $bots }.
cost-accept = Enregistrer quand même
