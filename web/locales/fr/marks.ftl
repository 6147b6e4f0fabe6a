field-marks = Note maximale
marking-about = La notation fait jouer chaque version qui compte sur les graines secrètes. Si une autre version vient à compter, elle est notée automatiquement. Les étudiants voient leurs parties dès qu’ils ne peuvent plus rien rendre, et leur total quand vous publiez les notes.
marking-tournaments = Ces jalons attendent que leur tournoi soit choisi et terminé : { $names }.
marks-out-of = { $marks } / { $most }
marks-not-started =
    { $count ->
        [one] { $n } étudiant n’a pas commencé
       *[other] { $n } étudiants n’ont pas commencé
    }
spread-title = Répartition des notes
spread-middle =
    { $count ->
        [one] { $n } étudiant est noté. La moyenne est de { $mean }, et la médiane de { $median }.
       *[other] { $n } étudiants sont notés. La moyenne est de { $mean }, et la médiane de { $median }.
    }
gradebooks-title = Un fichier pour votre carnet de notes :
gradebooks-left-out = Ces étudiants ne sont sur aucune liste de classe, et ne figurent donc pas dans ces fichiers : { $logins }.
field-scale = Note proportionnelle
hint-scale = Au lieu d’un seuil, la note est proportionnelle à la moyenne des points, entre deux nombres de 0 à 1.
field-scale_low = Points qui ne rapportent rien
field-scale_high = Points qui rapportent tout
field-places = Note de chaque place
hint-places = À partir de la première place, par exemple 10 ; 8 ; 6 ; 4. Le dernier nombre vaut aussi pour toutes les places suivantes. Sans rien, la note est proportionnelle au nombre de concurrents devancés.
field-tournament = Tournoi
hint-tournament = Vous pouvez annoncer le jalon maintenant, et choisir son tournoi plus tard.
field-changed_opponents = Adversaires
hint-changed_opponents = Si vous les changez, toutes les parties de ce jalon sont rejouées.
field-newest_opponents = Prendre la dernière version des adversaires
milestone-edit = Modifier
milestone-new-rank = Nouveau jalon, au classement
milestone-or-rank = Ou noter au classement d’un tournoi
milestone-no-tournament = À choisir plus tard
milestone-rank-scale = Ici, les points d’un concurrent sont la part des autres concurrents qu’il devance.
milestone-by-rank = Au classement du tournoi nº { $id }.
milestone-by-rank-later = Au classement d’un tournoi à venir.
milestone-places = À partir de la première place : { $places }.
milestone-outranked = La note est proportionnelle au nombre de concurrents que vous devancez.
milestone-scale = La note va de zéro pour { $low } point au maximum pour { $high }.
field-late_until = Accepter les retards jusqu’au
hint-late_until = Facultatif. La meilleure note est retenue, entre celle du rendu à l’heure et celle du rendu en retard. Les tournois ne prennent que ce qui était à l’heure.
field-late_penalty = Pénalité par jour commencé, en pourcentage
hint-late_penalty = Elle se compte à partir de la date limite de l’équipe.
late-until = Retards (−{ $percent } % par jour) jusqu’au
late-open = Retards seulement
late-now = Votre date limite est passée. Ce que vous rendez maintenant perd { $percent } % de sa note, et ne joue dans aucun tournoi. Vous gardez la meilleure note, entre celle du rendu à l’heure et celle du rendu en retard.
late-work = Retard
late-loss = −{ $percent } %
late-beside = La version { $version } était à l’heure, et joue dans les tournois. Le rendu en retard est noté aussi, et la meilleure note compte.
late-alone = Aucune version n’était à l’heure : ce bot ne joue dans aucun tournoi. Le rendu en retard est noté avec sa pénalité.
field-adjustment = Points à ajouter
hint-adjustment = Pour cet étudiant seulement. Un nombre négatif retire des points.
field-comment = Commentaire
hint-comment = L’étudiant le lit une fois les notes publiées.
field-feedback = Appréciation pour l’équipe
hint-feedback = En Markdown. Toute l’équipe la lit une fois les notes publiées.
release-title = Publier les notes
release-review = Vérifier le plagiat, puis publier
release-about = Après avoir examiné ce qui précède, publiez les notes. Chaque étudiant voit alors son total, le détail du calcul et votre appréciation. Les totaux sont aussi envoyés aux cours liés au concours.
release-closes = Ce concours n’a pas de date limite : la publication le ferme.
release-confirm = Montrer maintenant son total à chaque étudiant ?
release-done = Les notes sont publiées.
release-withdraw = Les retirer
release-withdraw-confirm = Cacher de nouveau leur total aux étudiants ? Ce qui a été envoyé à un cours y reste.
notice-released = Les étudiants voient maintenant leurs notes.
ruling-milestone_change = Jalon modifié
ruling-adjustment = Ajustement
ruling-feedback = Appréciation
ruling-marks_release = Notes publiées
ruling-marks_withdrawal = Notes retirées
error-not_released = Vos notes ne sont pas encore publiées.
cause-marks-are-out = les notes sont publiées : retirez-les d’abord, ou mettez la notation en pause
cause-late-before-deadline = demande une date limite, et doit lui être postérieure
cause-scale = doit être deux nombres de 0 à 1, le plus petit en premier
cause-not-with = ne va pas avec `{ $other }`
cause-places = doit compter de 1 à { $most } nombres, de 0 à la note du jalon, le plus grand en premier
cause-no-such-tournament = n’est pas un tournoi de ce concours, ou a été annulé
cause-adjustment = doit aller de −1 000 000 à 1 000 000
cause-release-early = le concours accepte encore des rendus : attendez sa fermeture
cause-release-unmarked = la notation n’est pas terminée
cause-release-hidden = les notes trahiraient un tournoi caché : révélez-le d’abord
cause-release-copying = des ressemblances ont été relevées ({ $found }) : examinez-les, puis envoyez `copying_seen`
cause-none-listed = aucun étudiant n’est sur une liste de classe, et la plateforme n’en reconnaîtrait aucun : importez d’abord sa liste
