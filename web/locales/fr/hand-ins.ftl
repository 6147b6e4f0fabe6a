hand-in-received = reçu le
hand-in-checking = Vérification en cours…
hand-in-safe = Il est enregistré, et c’est cette heure qui compte. Vous pouvez fermer la page.
hand-in-look-again = Actualiser
hand-in-failed = Le serveur n’a pas pu vérifier ce fichier. Il est enregistré avec son heure, et l’organisateur peut relancer la vérification.
hand-in-refused = Refusé
hand-in-refuse = Le refuser
hand-in-column-received = Reçu le
hand-in-column-status = Vérification
hand-ins-title = Rendus
hand-ins-empty = Rien n’a encore été rendu.
hand-ins-waiting =
    { $count ->
        [one] Un rendu est encore en cours de vérification. Les tournois et l’archive des sources l’attendent.
       *[other] { $n } rendus sont encore en cours de vérification. Les tournois et l’archive des sources les attendent.
    }
bot-counted-ruling = Un organisateur a choisi la version { $version } après la date limite. C’est elle que prennent les tournois et les exports.
bot-counted-deadline = Les tournois et les exports prennent la version { $version }, qui était active à la date limite.
notice-activated-late = C’est maintenant cette version qui joue. Bien que la date limite soit passée, les prochains tournois et les exports la prennent aussi.
removed-title = Bots retirés ou disqualifiés
removed-empty = Aucun bot n’a été retiré ni disqualifié.
removed-withdrawn = Retiré
removed-reinstate = Le réinscrire
account-password-about = Vos autres navigateurs seront déconnectés et tous vos jetons révoqués, y compris ceux de la ligne de commande.
error-key_reused = Ce formulaire a déjà lancé un autre tournoi. Rechargez-le pour en lancer un nouveau.
cause-name-gone = un autre bot a pris le nom « { $name } » pendant que celui-ci attendait
cause-check-not-failed = la vérification de ce rendu n’a pas échoué
cause-set-aside = le serveur n’a pas pu le vérifier, et un organisateur l’a écarté
cause-checks-failed = des rendus que le serveur n’a pas pu vérifier ({ $failed }) sont dans la file d’attente : relancez-les ou refusez-les d’abord
cause-draw-failed = une fois les rendus vérifiés, il n’a pas pu commencer : { $field } : { $message }
cause-published = les modules sont publiés, le concours ne peut donc pas rouvrir : n’importe qui pourrait en rendre un
cause-sent-before = ce formulaire a déjà été envoyé, et il a produit son effet
cause-changed-meanwhile = depuis que vous avez ouvert cette page, quelqu’un d’autre a modifié : { $fields }. Rien n’a été enregistré ; enregistrez de nouveau pour remplacer ses valeurs par les vôtres
hand-ins-all = Tous les rendus, avec leur heure
